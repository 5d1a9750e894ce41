/** Go. */
@NullMarked
package dev.footfall.internal.runtime.go;

import org.jspecify.annotations.NullMarked;
