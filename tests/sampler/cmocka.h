/* cmocka, after the headers that it needs. */
#ifndef TESTS_SAMPLER_CMOCKA_H
#define TESTS_SAMPLER_CMOCKA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

#endif
