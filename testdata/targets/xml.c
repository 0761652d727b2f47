/* libxml2 decides what is well formed. The bug: a <ref> whose `to` is over 8 bytes, inside a <list>.
 * Smallest: <list><ref to="123456789"/></list>, 34 bytes. */
#include <libxml/parser.h>
#include "bug.h"

static NOINLINE void link_to(const char* target) {
  char* volatile key = malloc(9);
  BUG_IF(strlen(target) > 8, "ref");
  strcpy(key, target);
  free(key);
}

static void walk(xmlNode* node, int in_list) {
  for (; node; node = node->next) {
    if (node->type != XML_ELEMENT_NODE) continue;
    xmlChar* to = xmlGetProp(node, BAD_CAST "to");
    if (to && in_list && xmlStrEqual(node->name, BAD_CAST "ref")) link_to((char*)to);
    xmlFree(to);
    walk(node->children, in_list || xmlStrEqual(node->name, BAD_CAST "list"));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING;
  xmlDoc* doc = xmlReadMemory((const char*)data, (int)size, NULL, "UTF-8", options);
  if (doc) walk(xmlDocGetRootElement(doc), 0);
  xmlFreeDoc(doc);
  return 0;
}
