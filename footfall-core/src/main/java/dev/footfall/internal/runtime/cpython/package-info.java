/** CPython. */
@NullMarked
package dev.footfall.internal.runtime.cpython;

import org.jspecify.annotations.NullMarked;
