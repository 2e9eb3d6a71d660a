/* Prints its arguments and its environment, and the first line of each file named as @PATH. */
#include <stdio.h>

extern char **environ;

int main(int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        if (argv[i][0] != '@') {
            printf("arg %s\n", argv[i]);
            continue;
        }
        char line[64];
        FILE *file = fopen(argv[i] + 1, "r");
        printf("file %s", file && fgets(line, sizeof line, file) ? line : "unreadable\n");
    }
    for (char **variable = environ; *variable; variable++)
        printf("env %s\n", *variable);
    return 0;
}
