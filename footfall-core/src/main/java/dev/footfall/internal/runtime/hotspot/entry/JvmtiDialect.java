package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.runtime.hotspot.BlobCode;

/** How the JVMTI agents of perf and OProfile write HotSpot's code into a dump. */
final class JvmtiDialect implements DumpDialect {
  /** Such as {@code Ljava/lang/String;hashCode()I}. */
  @Override
  public boolean named(String function) {
    int classEnd = function.indexOf(';');
    return function.startsWith("L") && classEnd > 0 && function.indexOf('(') > classEnd;
  }

  /** HotSpot reports where the code of a line ends, and the agents pass that on unchanged. */
  @Override
  public boolean marksEndsOfLines() {
    return true;
  }

  @Override
  public boolean neverReturns(String function) {
    return BlobCode.isExitStub(function);
  }
}
