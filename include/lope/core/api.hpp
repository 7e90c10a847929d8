#pragma once

// Each function that a library defines for hosts has that library's mark. A shared build exports those, and
// hides the rest. In a host the marks are empty: no data is exported, so even a DLL needs no `dllimport`, and
// one set of headers serves static and shared builds. These macros are Lope's own.

#if defined(_WIN32) || defined(__CYGWIN__)
#define LOPE_EXPORT __declspec(dllexport)
#else
#define LOPE_EXPORT __attribute__((visibility("default")))
#endif

#ifdef LOPE_EXPORT_LOPE
#define LOPE_API LOPE_EXPORT
#else
#define LOPE_API
#endif

#ifdef LOPE_EXPORT_IO
#define LOPE_IO_API LOPE_EXPORT
#else
#define LOPE_IO_API
#endif

#ifdef LOPE_EXPORT_JOLT
#define LOPE_JOLT_API LOPE_EXPORT
#else
#define LOPE_JOLT_API
#endif

#ifdef LOPE_EXPORT_BULLET
#define LOPE_BULLET_API LOPE_EXPORT
#else
#define LOPE_BULLET_API
#endif
