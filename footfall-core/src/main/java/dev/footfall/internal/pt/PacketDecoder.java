package dev.footfall.internal.pt;

import java.util.Arrays;
import java.util.HexFormat;

/** Reads packets one at a time, without allocating. The accessors describe the last one read. */
public final class PacketDecoder {
  private static final int WINDOW = 8192;
  private static final int LONGEST_PACKET = PacketType.PSB.size;
  private static final int LONGEST_CYC = 10;

  /** The packets that begin with {@link PacketFields#EXTENDED}, by their second byte. */
  private static final PacketType[] EXTENDED = extendedTypes();

  private final TraceBytes trace;
  private final boolean corruptsTma;
  private final boolean overflowCutsCyc;

  /** A copy of part of the trace. It joins the pieces, and zeros after it spare bounds checks. */
  private final byte[] window = new byte[WINDOW + LONGEST_PACKET];

  private long windowStart;
  private int filled;
  private int start;
  private int end;
  private long payload;
  private int variant;

  public PacketDecoder(TraceBytes trace, TraceConfig config) {
    this.trace = trace;
    corruptsTma = config.has(Erratum.SKZ84);
    overflowCutsCyc = config.has(Erratum.SKD007);
  }

  /** Makes the packet at {@code offset} the next one. */
  public void seek(long offset) {
    if (offset < windowStart || offset > windowStart + filled) {
      windowStart = offset;
      filled = 0;
    }
    start = (int) (offset - windowStart);
    end = start;
  }

  /** Reads a packet. After a failure, {@link #seek} to a PSB. */
  public PacketType next() {
    start = end;
    return start + LONGEST_PACKET <= filled ? decode() : nextAtWindowEdge();
  }

  /** Has {@code reader} take as many of the next packets as it will. */
  void readBranches(BranchPackets reader, Batch batch) {
    end = reader.read(window, end, filled - LONGEST_PACKET, windowStart, batch);
  }

  public long offset() {
    return windowStart + start;
  }

  public int size() {
    return end - start;
  }

  /** The bytes after the opcode, little-endian; for TNT and CYC, the value that they spell. */
  public long payload() {
    return payload;
  }

  /** Why the last packet is {@link PacketType#BAD} or {@link PacketType#CUT}. */
  public String problem(PacketType failure) {
    return failure == PacketType.CUT
        ? "the trace ends inside a packet"
        : "the bytes "
            + HexFormat.ofDelimiter(" ").formatHex(window, start, end)
            + " are no packet";
  }

  /** What the opcode's spare bits say: an address form, EXSTOP's and PTW's flags, EVD's type. */
  int variant() {
    return variant;
  }

  private int byteAt(int index) {
    return window[start + index] & 0xff;
  }

  private PacketType nextAtWindowEdge() {
    if (windowStart + filled < trace.size()) {
      windowStart += start;
      start = 0;
      end = 0;
      filled = (int) Math.min(WINDOW, trace.size() - windowStart);
      trace.copy(windowStart, window, filled);
      Arrays.fill(window, filled, filled + LONGEST_PACKET, (byte) 0);
    }
    if (start >= filled) {
      return PacketType.END;
    }
    PacketType type = decode();
    if (end > filled) {
      end = filled;
      return PacketType.CUT;
    }
    return type;
  }

  private PacketType decode() {
    int header = byteAt(0);
    if ((header & 1) == 0 && header > PacketFields.EXTENDED) {
      payload = header >> 1;
      end = start + 1;
      return PacketType.TNT;
    }
    if ((header & PacketFields.OPCODE_MASK) == PacketType.TIP.opcode) {
      return withAddress(PacketType.TIP, header);
    }
    return (header & PacketType.CYC.opcode) == PacketType.CYC.opcode ? cyc(header) : rarer(header);
  }

  private PacketType rarer(int header) {
    int opcode = header & PacketFields.OPCODE_MASK;
    if (header == PacketType.PAD.opcode) {
      return fixed(PacketType.PAD);
    } else if (header == PacketType.MTC.opcode) {
      return fixed(PacketType.MTC);
    } else if (header == PacketFields.EXTENDED) {
      return extended(byteAt(1));
    } else if (opcode == PacketType.FUP.opcode) {
      return withAddress(PacketType.FUP, header);
    } else if (opcode == PacketType.TIP_PGE.opcode) {
      return withAddress(PacketType.TIP_PGE, header);
    } else if (opcode == PacketType.TIP_PGD.opcode) {
      return withAddress(PacketType.TIP_PGD, header);
    } else if (header == PacketType.TSC.opcode) {
      return fixed(PacketType.TSC);
    } else if (header == PacketType.MODE_EXEC.opcode) {
      return mode(byteAt(1) >> PacketFields.VARIANT_SHIFT);
    } else if (header == PacketType.TRIG.opcode) {
      return sized(PacketType.TRIG, (byteAt(1) & PacketFields.TRIG_COUNTED) != 0 ? 4 : 2);
    }
    return sized(PacketType.BAD, 1);
  }

  private PacketType mode(int leaf) {
    PacketType type = fixed(leaf == 0 ? PacketType.MODE_EXEC : PacketType.MODE_TSX);
    return leaf > PacketFields.MODE_LEAF_TSX ? PacketType.BAD : type;
  }

  private PacketType withAddress(PacketType type, int header) {
    variant = header >> PacketFields.VARIANT_SHIFT;
    int size = AddressForm.size(variant);
    if (size < 0) {
      return sized(PacketType.BAD, 1);
    }
    payload = field(1, size);
    end = start + 1 + size;
    return type;
  }

  private PacketType cyc(int header) {
    long cycles = header >> (Byte.SIZE - PacketFields.CYC_FIRST_BITS);
    int size = 1;
    boolean more = (header & PacketFields.CYC_FIRST_MORE) != 0;
    if (more && overflowCutsCyc && field(1, PacketType.OVF.size) == PacketType.OVF.opcode) {
      end = start + 1 + PacketType.OVF.size;
      return PacketType.OVF;
    }
    for (int shift = PacketFields.CYC_FIRST_BITS; more && size < LONGEST_CYC; ) {
      int next = byteAt(size++);
      cycles |= (long) (next >> 1) << shift;
      shift += PacketFields.CYC_NEXT_BITS;
      more = (next & 1) != 0;
    }
    payload = cycles;
    end = start + size;
    return more ? PacketType.BAD : PacketType.CYC;
  }

  private PacketType extended(int second) {
    PacketType type = EXTENDED[second];
    variant = type == PacketType.EVD ? byteAt(2) & PacketFields.EVD_TYPE_MASK : second;
    return switch (type) {
      case BAD -> sized(type, 2);
      case PTW -> sized(type, (second & PacketFields.PTW_WIDE) != 0 ? Long.BYTES : Integer.BYTES);
      case PSB ->
          checked(type, word(0) == PacketFields.PSB_PATTERN && word(8) == PacketFields.PSB_PATTERN);
      case MNT -> checked(type, field(0, type.headerSize) == type.opcode);
      case LONG_TNT -> checked(type, field(type.headerSize, type.size - type.headerSize) != 0);
      case TMA -> tma();
      default -> fixed(type);
    };
  }

  private PacketType tma() {
    fixed(PacketType.TMA);
    if ((payload & PacketFields.TMA_RESERVED) == 0) {
      return PacketType.TMA;
    }
    return corruptsTma ? fixed(PacketType.CORRUPT_TMA) : PacketType.BAD;
  }

  private PacketType checked(PacketType type, boolean wellFormed) {
    fixed(type);
    return wellFormed ? type : PacketType.BAD;
  }

  private PacketType fixed(PacketType type) {
    return sized(type, type.size - type.headerSize);
  }

  private PacketType sized(PacketType type, int payloadSize) {
    payload = field(type.headerSize, payloadSize);
    end = start + type.headerSize + payloadSize;
    return type;
  }

  private long field(int index, int size) {
    return size >= Long.BYTES ? word(index) : word(index) & ((1L << (Byte.SIZE * size)) - 1);
  }

  private long word(int index) {
    return (long) BranchPackets.WORD.get(window, start + index);
  }

  private static PacketType[] extendedTypes() {
    PacketType[] types = new PacketType[1 << Byte.SIZE];
    Arrays.fill(types, PacketType.BAD);
    for (PacketType type : PacketType.values()) {
      if (PacketFields.byteAt(type.opcode, 0) == PacketFields.EXTENDED
          && type != PacketType.CORRUPT_TMA) {
        int second = PacketFields.byteAt(type.opcode, 1);
        int flags =
            switch (type) {
              case EXSTOP -> PacketFields.FUP_FOLLOWS;
              case PTW -> PacketFields.FUP_FOLLOWS | PacketFields.PTW_WIDE;
              default -> 0;
            };
        for (int candidate = 0; candidate < types.length; candidate++) {
          if ((candidate & ~flags) == second) {
            types[candidate] = type;
          }
        }
      }
    }
    return types;
  }
}
