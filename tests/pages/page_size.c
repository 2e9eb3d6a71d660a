/* Prints the size of a page. */
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    printf("%ld\n", sysconf(_SC_PAGESIZE));
    return 0;
}
