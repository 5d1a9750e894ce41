/** What the exported packages share, so that a thing of one name behaves alike in all of them. */
@NullMarked
package dev.footfall.internal.facade;

import org.jspecify.annotations.NullMarked;
