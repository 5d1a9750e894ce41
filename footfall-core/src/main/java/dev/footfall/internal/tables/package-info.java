/** Primitive tables, which number, count and find values with no object for each. */
@NullMarked
package dev.footfall.internal.tables;

import org.jspecify.annotations.NullMarked;
