/* libpng decides what is well formed, checksums included. The bug: a Title of over 8 bytes.
 * Smallest: 68 bytes, for the signature, IHDR, the tEXt chunk and the start of an IDAT. */
#include <png.h>
#include "bug.h"

typedef struct {
  const uint8_t *data;
  size_t size;
} Source;

static void read_source(png_structp png, png_bytep to, size_t size) {
  Source *source = png_get_io_ptr(png);
  if (size > source->size) png_error(png, "short");
  memcpy(to, source->data, size);
  source->data += size;
  source->size -= size;
}

static void give_up(png_structp png, png_const_charp message) { png_longjmp(png, 1); }
static void ignore(png_structp png, png_const_charp message) {}

static NOINLINE void set_caption(const char *title) {
  char *volatile caption = malloc(9);
  BUG_IF(strlen(title) > 8, "title");
  strcpy(caption, title);
  free(caption);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Source source = {data, size};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
  png_infop info = png_create_info_struct(png);
  if (!setjmp(png_jmpbuf(png))) {
    png_textp texts;
    png_set_read_fn(png, &source, read_source);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    for (int i = png_get_text(png, info, &texts, NULL); i-- > 0;) {
      if (!strcmp(texts[i].key, "Title")) set_caption(texts[i].text);
    }
  }
  png_destroy_read_struct(&png, &info, NULL);
  return 0;
}
