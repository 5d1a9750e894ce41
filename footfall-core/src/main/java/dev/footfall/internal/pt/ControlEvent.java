package dev.footfall.internal.pt;

import dev.footfall.internal.diagnostics.Text;
import java.util.Locale;

/** What a CFE packet reports, and which EVD packets may come with it. */
enum ControlEvent {
  INTR(1),
  IRET(2),
  SMI(3),
  RSM(4),
  SIPI(5),
  INIT(6),
  VMENTRY(7),
  VMEXIT(8),
  VMEXIT_INTR(9),
  SHUTDOWN(10),
  UINTR(12),
  UIRET(13),
  SWINTR(14),
  SYSCALL(15),
  UNKNOWN(-1);

  private static final int FAULT_ADDRESS = 0;
  private static final int EXIT_QUALIFICATION = 1;
  private static final int EXIT_REASON = 2;

  private final int code;

  ControlEvent(int code) {
    this.code = code;
  }

  static ControlEvent of(long payload) {
    for (ControlEvent event : values()) {
      if (event.code == (payload & PacketFields.CFE_TYPE_MASK)) {
        return event;
      }
    }
    return UNKNOWN;
  }

  /** Whether an instruction causes it by running, and not something that stops one from running. */
  boolean completesInstruction() {
    return this == IRET || this == RSM || this == VMENTRY || this == UIRET || this == SYSCALL;
  }

  boolean takesData(int type) {
    return switch (type) {
      case FAULT_ADDRESS -> this == INTR || this == UNKNOWN;
      case EXIT_QUALIFICATION, EXIT_REASON ->
          this == VMEXIT || this == VMEXIT_INTR || this == UNKNOWN;
      default -> true;
    };
  }

  static String describe(long payload) {
    ControlEvent event = of(payload);
    String name = event.name().toLowerCase(Locale.ROOT);
    return switch (event) {
      case INTR, SIPI, VMEXIT_INTR, UINTR, SWINTR ->
          name + " vector=" + PacketFields.byteAt(payload, 1);
      case UNKNOWN -> "type=" + (payload & PacketFields.CFE_TYPE_MASK);
      default -> name;
    };
  }

  static String describeData(int type, long value) {
    String name =
        switch (type) {
          case FAULT_ADDRESS -> "cr2";
          case EXIT_QUALIFICATION -> "qualification";
          case EXIT_REASON -> "reason";
          default -> "data" + type;
        };
    return name + "=" + Text.hex(value);
  }
}
