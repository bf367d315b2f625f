#include "base/embedded.h"

#include "base/text.h"

const char *sp_embedded_text(const char *name)
{
    const sp_embedded *file = sp_embedded_files;
    while (file->name && !sp_equal(file->name, name)) file++;
    return file->text;
}
