/**
 * What footfall asks of a language's runtime. Start at {@link
 * dev.footfall.internal.runtime.LanguageRuntime}. Each runtime has a package below this one, which
 * only the list in {@code known} refers to.
 */
@NullMarked
package dev.footfall.internal.runtime;

import org.jspecify.annotations.NullMarked;
