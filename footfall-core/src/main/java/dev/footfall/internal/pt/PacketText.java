package dev.footfall.internal.pt;

import dev.footfall.internal.diagnostics.Text;

/** Spells out what packets hold. Give it every packet in order, so that it can expand addresses. */
public final class PacketText {
  private static final int CR3_SHIFT = 5;
  private static final int VMCS_SHIFT = 12;
  private static final int PWRE_BY_HARDWARE = 0x80;
  private static final int PWRE_BY_HARDWARE_EARLY = 0x08;
  private static final int WAKE_INTERRUPT = 0x100;
  private static final int WAKE_STORE = 0x400;
  private static final int WAKE_HARDWARE = 0x800;
  private static final int NIBBLE = 4;

  private long lastAddress;

  /** The fields of the packet that {@code packets} has just read; empty if it has none. */
  public String describe(PacketType type, PacketDecoder packets) {
    if (type == PacketType.PSB || type == PacketType.OVF) {
      lastAddress = 0;
    }
    if (!type.hasAddress()) {
      return fields(type, packets.payload(), packets.variant());
    }
    if (packets.variant() == AddressForm.SUPPRESSED.code) {
      return "suppressed";
    }
    lastAddress = AddressForm.expand(packets.variant(), packets.payload(), lastAddress);
    return Text.hex(lastAddress);
  }

  static String fields(PacketType type, long payload, int variant) {
    return switch (type) {
      case TNT, LONG_TNT ->
          Long.toBinaryString(payload).substring(1).replace('1', 'T').replace('0', 'N');
      case CYC, TSC, MTC, MNT -> Text.hex(payload);
      case CBR -> Text.hex(PacketFields.byteAt(payload, 0));
      case TMA ->
          "ctc="
              + Text.hex(PacketFields.tmaCrystalClock(payload))
              + " fc="
              + Text.hex(payload >>> PacketFields.TMA_FAST_COUNTER_SHIFT);
      case MODE_EXEC ->
          PacketFields.bitness(payload)
              + "-bit"
              + flag(payload, PacketFields.MODE_INTERRUPTS, "if");
      case MODE_TSX ->
          (payload & PacketFields.TSX_ACTIVE) != 0
              ? "begin"
              : (payload & PacketFields.TSX_ABORT) != 0 ? "abort" : "commit";
      case PIP -> "cr3=" + Text.hex(payload >>> 1 << CR3_SHIFT) + flag(payload, 1, "guest");
      case VMCS -> Text.hex(payload << VMCS_SHIFT);
      case EXSTOP -> flag(variant, PacketFields.FUP_FOLLOWS, "ip").strip();
      case PTW -> Text.hex(payload) + flag(variant, PacketFields.FUP_FOLLOWS, "ip");
      case MWAIT ->
          "hints="
              + Text.hex(Integer.toUnsignedLong((int) payload))
              + " extensions="
              + Text.hex(payload >>> Integer.SIZE);
      case PWRE -> powerEntry(payload);
      case PWRX -> powerExit(payload);
      case CFE -> ControlEvent.describe(payload) + flag(payload, PacketFields.FUP_FOLLOWS, "ip");
      case EVD -> ControlEvent.describeData(variant, payload);
      case TRIG -> trigger(payload);
      default -> "";
    };
  }

  private static String powerEntry(long payload) {
    int states = PacketFields.byteAt(payload, 1);
    return sleepState(states >> NIBBLE)
        + "."
        + ((states + 1) & 0xf)
        + flag(payload, PWRE_BY_HARDWARE | PWRE_BY_HARDWARE_EARLY, "hardware");
  }

  private static String powerExit(long payload) {
    int states = PacketFields.byteAt(payload, 0);
    return "last="
        + sleepState(states >> NIBBLE)
        + " deepest="
        + sleepState(states)
        + flag(payload, WAKE_INTERRUPT, "interrupt")
        + flag(payload, WAKE_STORE, "store")
        + flag(payload, WAKE_HARDWARE, "hardware");
  }

  /** States are numbered as MWAIT numbers them: 0 is C1, and 15 is C0. */
  private static String sleepState(int code) {
    return "c" + ((code + 1) & 0xf);
  }

  private static String trigger(long payload) {
    return Text.hex(PacketFields.byteAt(payload, 1))
        + flag(payload, PacketFields.FUP_FOLLOWS, "ip")
        + flag(payload, PacketFields.TRIG_MULTIPLE, "multiple")
        + flag(
            payload,
            PacketFields.TRIG_COUNTED,
            "after=" + (payload >>> PacketFields.TRIG_COUNT_SHIFT));
  }

  private static String flag(long bits, int mask, String name) {
    return (bits & mask) != 0 ? " " + name : "";
  }
}
