/* A face this near to a side of a model's bounds lies on that side. It is a share of their size. A thumbnail
 * looks there for a flat base, so its importer simplifies nothing there. */
#pragma once

#define CONTACT_SHARE 0.002
