package dev.footfall.internal.demangle;

/** What the name of a function says about the types that follow it. */
final class Signature {
  /** Such as {@code const &}, with a leading space. */
  String qualifiers = "";

  boolean explicitObject;
  boolean endsWithArguments;

  /** Set by constructors, destructors and conversion operators. */
  boolean resultIsImplied;

  boolean hasReturnType() {
    return endsWithArguments && !resultIsImplied;
  }
}
