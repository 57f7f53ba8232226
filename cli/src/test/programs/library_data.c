/* flags: ; not: *-musl*; runs: "" "-a -b value --count=12 rest -z more" */
#include "check.h"
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <time.h>

/* Each of these variables is the library's, and lives in the program through a COPY relocation. */
FILE **streams[] = {&stdin, &stdout, &stderr};
static char *own_environment[] = {"ONLY=this", "TZ=ABC-3DEF", NULL};
static char large_zeros[1 << 22];
static const char *const words[] = {"relocated", "pointers", "into" + 2, large_zeros + 77};

static APART int verbose_is_set(const int *flag) { return *flag; }

int main(int argc, char **argv, char **environment) {
    static int verbose;
    static const struct option options[] = {{"count", 1, NULL, 'c'}, {"verbose", 0, &verbose, 1}, {0}};
    opterr = 0;
    for (int letter; (letter = getopt_long(argc, argv, "ab:", options, NULL)) != -1;) {
        printf("option %c %s %d %d\n", letter, optarg ? optarg : "-", optind, letter == '?' ? optopt : 0);
    }
    for (int i = optind; i < argc; i++) puts(argv[i]);
    SHOW(verbose_is_set(&verbose));

    SHOW(environ == environment);
    setenv("ADDED", "by the library", 1);
    for (char **entry = environ; *entry; entry++) {
        if (!strncmp(*entry, "ADDED=", 6)) puts(*entry);
    }
    environ = own_environment;
    printf("%s %d\n", getenv("ONLY"), getenv("ADDED") == NULL);
    tzset();
    printf("%s %s %ld %s\n", tzname[0], tzname[1], timezone, program_invocation_short_name);

    for (int i = 0; i < COUNT(streams); i++) SHOW(fileno(*streams[i]));
    char *captured;
    size_t size;
    FILE *real = stdout;
    stdout = open_memstream(&captured, &size);
    printf("caught %d", HIDE(7));
    fclose(stdout);
    stdout = real;
    for (size_t i = 0; i < size; i++) putc_unlocked(isalpha(captured[i]) ? toupper(captured[i]) : '.', stdout);

    errno = 0;
    SHOW(strtol(HIDE("99999999999999999999"), NULL, 10));
    SHOW(errno);
    large_zeros[HIDE(77)] = 'x';
    for (int i = 0; i < COUNT(words); i++) puts(words[HIDE(i)]);
    SHOW(large_zeros[HIDE(sizeof large_zeros - 1)]);
}
