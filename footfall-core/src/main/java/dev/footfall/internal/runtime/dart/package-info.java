/** Dart: what the stubs of an AOT snapshot, and a probe in them, say about its allocations. */
@NullMarked
package dev.footfall.internal.runtime.dart;

import org.jspecify.annotations.NullMarked;
