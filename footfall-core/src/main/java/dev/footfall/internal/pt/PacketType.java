package dev.footfall.internal.pt;

import java.util.Locale;

/** The kinds of packet, with the opcode and size of each, and three outcomes that are no packet. */
public enum PacketType {
  PAD(0x00, 1, 1),
  /** Up to 6 branch outcomes. The payload has the oldest highest, under a leading 1. */
  TNT(0x00, 0, 1),
  TIP(0x0d, 1, 0),
  TIP_PGE(0x11, 1, 0),
  TIP_PGD(0x01, 1, 0),
  FUP(0x1d, 1, 0),
  CYC(0x03, 0, 0),
  TSC(0x19, 1, 8),
  MTC(0x59, 1, 2),
  MODE_EXEC(0x99, 1, 2),
  MODE_TSX(0x99, 1, 2),
  TRIG(0xd9, 1, 0),
  PSB(0x8202, 2, 16),
  PSBEND(0x2302, 2, 2),
  /** Up to 47 branch outcomes, laid out as in {@link #TNT}. */
  LONG_TNT(0xa302, 2, 8),
  PIP(0x4302, 2, 8),
  VMCS(0xc802, 2, 7),
  CBR(0x0302, 2, 4),
  TMA(0x7302, 2, 7),
  STOP(0x8302, 2, 2),
  OVF(0xf302, 2, 2),
  MNT(0x88c302, 3, 11),
  EXSTOP(0x6202, 2, 2),
  MWAIT(0xc202, 2, 10),
  PWRE(0x2202, 2, 4),
  PWRX(0xa202, 2, 7),
  PTW(0x1202, 2, 0),
  CFE(0x1302, 2, 4),
  EVD(0x5302, 3, 11),
  /** A TMA and a stray byte, which {@link Erratum#SKZ84} leaves meaningless. */
  CORRUPT_TMA(0x7302, 2, 8),
  /** Bytes that are no packet. */
  BAD(0, 0, 0),
  /** The start of a packet that the end of the data cuts short. */
  CUT(0, 0, 0),
  END(0, 0, 0);

  /** Little-endian, with any variable bits clear. */
  final int opcode;

  /** How many bytes come before the payload. */
  final int headerSize;

  /** The whole packet's size, or 0 if it varies. */
  final int size;

  PacketType(int opcode, int headerSize, int size) {
    this.opcode = opcode;
    this.headerSize = headerSize;
    this.size = size;
  }

  /** Whether the payload is a compressed address. */
  public boolean hasAddress() {
    return this == TIP || this == TIP_PGE || this == TIP_PGD || this == FUP;
  }

  /** Whether decoding cannot simply go on after this. */
  public boolean isFailure() {
    return this == BAD || this == CUT;
  }

  /** For example {@code tip.pge}. Both sizes of TNT are {@code tnt}. */
  public String label() {
    return this == LONG_TNT ? "tnt" : name().toLowerCase(Locale.ROOT).replace('_', '.');
  }
}
