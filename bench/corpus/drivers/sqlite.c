/* Runs the SQL file argv[1] on an in-memory database and prints the rows. */
#include <sqlite3.h>

#include "support.h"

static int print_row(void *context, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(int argc, char **argv)
{
    static char sql[1 << 16];
    read_file(argv[1], sql, sizeof sql);
    sqlite3 *database;
    CHECK(sqlite3_open(":memory:", &database) == SQLITE_OK);
    if (sqlite3_exec(database, sql, print_row, NULL, NULL) != SQLITE_OK)
        die(sqlite3_errmsg(database));
    return sqlite3_close(database);
}
