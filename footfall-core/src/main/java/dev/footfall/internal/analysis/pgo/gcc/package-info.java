/** Charges counts to the positions that GCC looks up. */
@NullMarked
package dev.footfall.internal.analysis.pgo.gcc;

import org.jspecify.annotations.NullMarked;
