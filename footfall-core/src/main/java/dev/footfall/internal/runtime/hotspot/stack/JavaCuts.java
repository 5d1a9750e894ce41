package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.unwind.Unwinder.End.FAILED;

import dev.footfall.internal.unwind.Cut;
import java.util.List;

/** Why a Java frame's caller was not found. */
public final class JavaCuts {
  static final Cut UNREAD_CODE =
      new Cut(
          100,
          FAILED,
          "the JVM exited, or may have freed the code below it, before the recorder could read it");
  static final Cut CONTINUATION =
      new Cut(
          101,
          FAILED,
          "the older frames of a virtual thread were in the heap, and could not be read before it had moved on");
  static final Cut ODD_MOMENT =
      new Cut(
          102, FAILED, "the JVM was changing the frame below it, or keeps no record of its size");

  public static final List<Cut> ALL = List.of(UNREAD_CODE, CONTINUATION, ODD_MOMENT);

  private JavaCuts() {}
}
