/** Lists a recording's samples one by one, in order of time and with names. */
@NullMarked
package dev.footfall.internal.analysis.script;

import org.jspecify.annotations.NullMarked;
