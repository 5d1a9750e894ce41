/** One writer for each output format. Writers read only the result models. */
@NullMarked
package dev.footfall.internal.export;

import org.jspecify.annotations.NullMarked;
