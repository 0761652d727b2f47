/* Reads a document with libxml2. Debian's build of it has no coverage counters, so the harness turns what
 * the parser reports into edges of its own: one for each error code, and for each kind of node at each depth.
 */
#include <libxml/xmlreader.h>
#include <stdint.h>

#define EDGE(n) \
  case n:       \
    sink = n;   \
    break;
#define EDGES4(n) EDGE(n) EDGE(n + 1) EDGE(n + 2) EDGE(n + 3)
#define EDGES16(n) EDGES4(n) EDGES4(n + 4) EDGES4(n + 8) EDGES4(n + 12)
#define EDGES64(n) EDGES16(n) EDGES16(n + 16) EDGES16(n + 32) EDGES16(n + 48)
#define EDGES256(n) EDGES64(n) EDGES64(n + 64) EDGES64(n + 128) EDGES64(n + 192)

static volatile int sink;

__attribute__((noinline, optnone)) static void reach(int edge) {
  switch (edge) { EDGES256(0) EDGES256(256) }
}

static void on_error(void* context, xmlErrorPtr error) { reach(error->code % 256); }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  xmlSetStructuredErrorFunc(NULL, on_error);
  xmlTextReaderPtr reader =
      xmlReaderForMemory((const char*)data, (int)size, NULL, "UTF-8", XML_PARSE_NONET | XML_PARSE_RECOVER);
  if (!reader) return 0;
  while (xmlTextReaderRead(reader) == 1) {
    reach(256 + xmlTextReaderDepth(reader) % 8 * 32 + xmlTextReaderNodeType(reader));
    while (xmlTextReaderMoveToNextAttribute(reader) == 1) sink = xmlTextReaderIsNamespaceDecl(reader);
  }
  xmlFreeTextReader(reader);
  return 0;
}
