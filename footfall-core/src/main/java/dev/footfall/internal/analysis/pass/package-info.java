/**
 * The one loop over an input's samples. A {@link dev.footfall.internal.analysis.pass.Pass} applies
 * the user's filters, and feeds what passes to any number of collectors.
 */
@NullMarked
package dev.footfall.internal.analysis.pass;

import org.jspecify.annotations.NullMarked;
