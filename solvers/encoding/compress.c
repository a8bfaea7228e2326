/* A stream that writes gzip or xz. */
#include "solvers/encoding/encode.h"

#include <lzma.h>
#include <stdbool.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

/* Zlib's window with a gzip header. Higher presets of xz are ten times slower on formulas. */
enum { CHUNK_BYTES = 1 << 16, GZIP_WINDOW = 15 + 16, GZIP_MEMORY = 8, XZ_PRESET = 1 };

struct compressor {
    FILE *target;
    bool is_xz;
    z_stream gzip;
    lzma_stream xz;
    uint8_t chunk[CHUNK_BYTES];
};

static bool write_chunk(const struct compressor *compressor, size_t room_left) {
    const size_t size = CHUNK_BYTES - room_left;
    return fwrite(compressor->chunk, 1, size, compressor->target) == size;
}

static bool run_gzip(struct compressor *compressor, const char *bytes, size_t size, bool is_last) {
    z_stream *stream = &compressor->gzip;
    stream->next_in = (const uint8_t *)bytes;
    stream->avail_in = (uInt)size;
    do {
        stream->next_out = compressor->chunk;
        stream->avail_out = CHUNK_BYTES;
        if (deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_ERROR ||
            !write_chunk(compressor, stream->avail_out))
            return false;
    } while (stream->avail_out == 0);
    return true;
}

static bool run_xz(struct compressor *compressor, const char *bytes, size_t size, bool is_last) {
    lzma_stream *stream = &compressor->xz;
    stream->next_in = (const uint8_t *)bytes;
    stream->avail_in = size;
    lzma_ret code = LZMA_OK;
    while (code == LZMA_OK && (is_last || stream->avail_in > 0)) {
        stream->next_out = compressor->chunk;
        stream->avail_out = CHUNK_BYTES;
        code = lzma_code(stream, is_last ? LZMA_FINISH : LZMA_RUN);
        if (!write_chunk(compressor, stream->avail_out))
            return false;
    }
    return code == LZMA_OK || code == LZMA_STREAM_END;
}

static ssize_t write_bytes(void *context, const char *bytes, size_t size) {
    struct compressor *compressor = context;
    return (compressor->is_xz ? run_xz : run_gzip)(compressor, bytes, size, false) ? (ssize_t)size
                                                                                   : 0;
}

static void compressor_free(struct compressor *compressor) {
    if (compressor->is_xz)
        lzma_end(&compressor->xz);
    else
        deflateEnd(&compressor->gzip);
    free(compressor);
}

static int finish(void *context) {
    struct compressor *compressor = context;
    const bool is_written = (compressor->is_xz ? run_xz : run_gzip)(compressor, NULL, 0, true);
    compressor_free(compressor);
    return is_written ? 0 : EOF;
}

FILE *compressing_stream(enum compression compression, FILE *target) {
    struct compressor *compressor = calloc(1, sizeof *compressor);
    if (!compressor)
        return NULL;
    compressor->target = target;
    compressor->is_xz = compression == COMPRESSION_XZ;
    const bool is_ready =
        compressor->is_xz
            ? lzma_easy_encoder(&compressor->xz, XZ_PRESET, LZMA_CHECK_CRC64) == LZMA_OK
            : deflateInit2(&compressor->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                           GZIP_MEMORY, Z_DEFAULT_STRATEGY) == Z_OK;
    FILE *stream = is_ready
                       ? fopencookie(compressor, "w",
                                     (cookie_io_functions_t){.write = write_bytes, .close = finish})
                       : NULL;
    if (!stream)
        compressor_free(compressor);
    return stream;
}
