package dev.footfall.internal.analysis.naming;

import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.CpuMode;

/** Stands in for the code at addresses that a recording has no mapping for. */
enum Unmapped implements CodeObject {
  USER(CodeKind.NATIVE, "no mapping holds them; " + AnonymousMemory.CURE_FOR_FALSE_CALLERS),
  KERNEL(
      CodeKind.KERNEL, "the recording has no mapping for these kernel addresses; record as root"),
  FOREIGN(CodeKind.KERNEL, "the code of a guest or a hypervisor cannot be named from here");

  private final CodeKind kind;
  private final String reason;

  Unmapped(CodeKind kind, String reason) {
    this.kind = kind;
    this.reason = reason;
  }

  static Unmapped in(CpuMode mode) {
    return switch (mode) {
      case USER, UNKNOWN -> USER;
      case KERNEL -> KERNEL;
      case HYPERVISOR, GUEST_KERNEL, GUEST_USER -> FOREIGN;
    };
  }

  @Override
  public String path() {
    return "[unknown]";
  }

  @Override
  public CodeKind kind() {
    return kind;
  }

  @Override
  public String whyUnnamed() {
    return reason;
  }
}
