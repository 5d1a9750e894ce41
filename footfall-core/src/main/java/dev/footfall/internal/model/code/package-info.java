/** Machine code as a result: control-flow graphs, and listings of them with names and weights. */
@NullMarked
package dev.footfall.internal.model.code;

import org.jspecify.annotations.NullMarked;
