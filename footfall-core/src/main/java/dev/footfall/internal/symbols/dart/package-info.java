/** What the stubs of a Dart AOT snapshot say about its allocations. */
@NullMarked
package dev.footfall.internal.symbols.dart;

import org.jspecify.annotations.NullMarked;
