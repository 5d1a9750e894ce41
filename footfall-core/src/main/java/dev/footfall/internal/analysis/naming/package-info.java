/** Numbers the places in code that a job meets, and then names each of them once. */
@NullMarked
package dev.footfall.internal.analysis.naming;

import org.jspecify.annotations.NullMarked;
