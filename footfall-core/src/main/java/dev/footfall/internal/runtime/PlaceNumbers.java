package dev.footfall.internal.runtime;

import dev.footfall.internal.image.CodeObject;

/** The numbers by which counted stacks refer to an offset in a code object. */
public interface PlaceNumbers {
  int intern(CodeObject object, long offset);

  CodeObject object(int place);

  long offset(int place);
}
