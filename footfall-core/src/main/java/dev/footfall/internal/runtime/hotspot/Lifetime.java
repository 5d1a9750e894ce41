package dev.footfall.internal.runtime.hotspot;

/** What can make the JVM free a method. */
public enum Lifetime {
  /** Nothing: it lies in a class archive or an AOT cache. */
  ARCHIVED,
  /** Only a redefinition: its loader is one of the JDK's three, and its class is not hidden. */
  PERMANENT,
  /** The unloading of its class too. */
  UNLOADABLE
}
