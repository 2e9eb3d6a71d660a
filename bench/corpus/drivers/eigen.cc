// Dense and sparse linear algebra on matrices of order argv[1]. Results are printed to the last
// bit.
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

// Poisson's equation on a square grid.
static Sparse laplacian(int side)
{
    std::vector<Eigen::Triplet<double>> entries;
    for (int cell = 0; cell < side * side; cell++) {
        entries.emplace_back(cell, cell, 4);
        if (cell % side > 0)
            entries.emplace_back(cell, cell - 1, -1);
        if (cell >= side)
            entries.emplace_back(cell, cell - side, -1);
    }
    Sparse lower(side * side, side * side);
    lower.setFromTriplets(entries.begin(), entries.end());
    return lower;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    int order = std::atoi(argv[1]);
    std::minstd_rand random;
    MatrixXd a = MatrixXd::NullaryExpr(order, order, [&] { return random() / 0x1p30 - 1; });
    MatrixXd gram = a.transpose() * a;
    std::printf("inverse %a\n", a.partialPivLu().inverse().norm());
    std::printf("qr %a\n", a.householderQr().logAbsDeterminant());
    std::printf("eigenvalues %a\n", Eigen::SelfAdjointEigenSolver<MatrixXd>(gram).eigenvalues()(0));
    std::printf("svd %a\n", a.topLeftCorner(order / 3, order / 3).jacobiSvd().singularValues()(0));

    Sparse grid = laplacian(order / 3);
    VectorXd load = VectorXd::Ones(grid.rows());
    std::printf("cholesky %a\n", Eigen::SimplicialLDLT<Sparse>(grid).solve(load).eval().norm());
    std::printf("gradient %a\n", Eigen::ConjugateGradient<Sparse>(grid).solve(load).eval().norm());
}
