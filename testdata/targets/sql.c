/* SQLite decides what is well formed. The bug: the function pad(TEXT, WIDTH) with a width over 100.
 * Smallest: SELECT pad(0,101), 17 bytes. */
#include <sqlite3.h>
#include "bug.h"

static void pad(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const int width = sqlite3_value_int(arguments[1]);
  volatile char *line = malloc(100);
  BUG_IF(width > 100, "pad");
  for (int i = 0; i < width; i++) line[i] = ' ';
  free((void *)line);
  sqlite3_result_int(context, width);
}

/* No statement may reach a file. */
static int authorize(void *unused, int action, const char *a, const char *b, const char *c, const char *d) {
  return action == SQLITE_ATTACH || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  sqlite3 *database;
  sqlite3_open(":memory:", &database);
  sqlite3_set_authorizer(database, authorize, NULL);
  sqlite3_create_function(database, "pad", 2, SQLITE_UTF8, NULL, pad, NULL, NULL);
  sqlite3_exec(database, text, NULL, NULL, NULL);
  sqlite3_close(database);
  free(text);
  return 0;
}
