/* The `tenants` block. */
#ifndef SP_WORKLOAD_TENANTS_SPEC_H
#define SP_WORKLOAD_TENANTS_SPEC_H

#include "base/field.h"

typedef struct sp_tenant_columns_spec {
    sp_value self, key, load, size;
} sp_tenant_columns_spec;

typedef struct sp_tenants_spec {
    sp_value self, file, encoding, size_unit, count, zipf, ids, hottest;
    sp_tenant_columns_spec columns;
    sp_list top;
} sp_tenants_spec;

extern const sp_block sp_tenants_block;

#endif
