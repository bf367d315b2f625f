#include "placement/digests.h"

#include <murmurhash.h>
#include <nettle/md5.h>
#include <nettle/sha2.h>
#include <zlib.h>

sp_md5 sp_md5_of(const sp_bytes *parts, size_t count)
{
    struct md5_ctx context;
    sp_md5 digest;
    md5_init(&context);
    for (size_t i = 0; i < count; i++) md5_update(&context, parts[i].length, parts[i].start);
    md5_digest(&context, sizeof digest.bytes, digest.bytes);
    return digest;
}

uint64_t sp_sha256_head(const void *bytes, size_t length)
{
    struct sha256_ctx context;
    uint8_t head[8];
    sha256_init(&context);
    sha256_update(&context, length, bytes);
    sha256_digest(&context, sizeof head, head);
    return sp_read_be(head, sizeof head);
}

uint64_t sp_sha512_head(const void *bytes, size_t length)
{
    struct sha512_ctx context;
    uint8_t head[8];
    sha512_init(&context);
    sha512_update(&context, length, bytes);
    sha512_digest(&context, sizeof head, head);
    return sp_read_be(head, sizeof head);
}

uint32_t sp_murmur3(const void *bytes, size_t length)
{
    uint32_t hash = 0;
    lmmh_x86_32(bytes, (unsigned)length, 0, &hash);
    return hash;
}

uint32_t sp_crc32(const void *bytes, size_t length)
{
    return (uint32_t)crc32_z(0, bytes, length);
}
