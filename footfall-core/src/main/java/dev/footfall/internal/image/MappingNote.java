package dev.footfall.internal.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.FileIdentity;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the recorder found out about one mapping, beyond what the kernel said of it. The first three
 * components are those of the mapping's record.
 *
 * @param path the mapping's own, but for {@link Kind#COPY} that of the binary
 * @param identity of the binary, for {@link Kind#BINARY} and {@link Kind#COPY}
 * @param range for {@link Kind#COPY}
 */
public record MappingNote(
    int pid,
    long time,
    long start,
    Kind kind,
    String path,
    @Nullable FileIdentity identity,
    Range range) {
  // Both are in the order of their codes in the format.
  private static final List<Kind> KINDS =
      List.of(Kind.BINARY, Kind.UNOPENED, Kind.GENERATED, Kind.COPY, Kind.OTHER_CODE);
  private static final List<FileIdentity.Kind> IDENTITIES =
      List.of(FileIdentity.Kind.BUILD_ID, FileIdentity.Kind.FINGERPRINT);

  /** What was found. */
  public enum Kind {
    /** The file is a binary. */
    BINARY,
    /** The file could not be opened, so nothing at its path can be shown to be it. */
    UNOPENED,
    /** The file is no binary, so what runs there was generated. */
    GENERATED,
    /** A range of the memory is a copy of a binary's text. */
    COPY,
    /** The memory took the place of a binary's text, and holds something else. */
    OTHER_CODE;

    /** Whether it tells what the mapping's file is, rather than what its memory holds. */
    boolean isOfFile() {
      return this != COPY && this != OTHER_CODE;
    }
  }

  /** Addresses, and the offset of the first in a binary. */
  public record Range(long start, long size, long fileOffset) {
    public static final Range NONE = new Range(0, 0, 0);
  }

  public static MappingNote of(
      MmapRecord mmap, long time, Kind kind, @Nullable FileIdentity identity) {
    return new MappingNote(mmap.pid(), time, mmap.start(), kind, mmap.path(), identity, Range.NONE);
  }

  byte[] encode() {
    byte[] id = identity == null ? new byte[0] : HexFormat.of().parseHex(identity.hex());
    ByteSink out = new ByteSink().u32(pid).u8(KINDS.indexOf(kind));
    out.u8(identity == null ? 0 : IDENTITIES.indexOf(identity.kind()) + 1).u16(id.length);
    out.u64(time).u64(start).u64(range.start).u64(range.size).u64(range.fileOffset);
    return out.bytes(id).bytes(path.getBytes(UTF_8)).toArray();
  }

  static MappingNote decode(Bytes data) {
    Cursor in = data.cursor(0);
    int pid = (int) in.u32();
    int kind = in.u8();
    int identityKind = in.u8();
    int idSize = in.u16();
    if (kind >= KINDS.size()
        || identityKind > IDENTITIES.size()
        || (identityKind == 0) != (idSize == 0)) {
      throw in.malformed("a note on a mapping is of no known kind");
    }
    long time = in.u64();
    long start = in.u64();
    Range range = new Range(in.u64(), in.u64(), in.u64());
    String hex = HexFormat.of().formatHex(data.toArray(in.position(), idSize));
    in.skip(idSize);
    FileIdentity identity =
        identityKind == 0 ? null : new FileIdentity(IDENTITIES.get(identityKind - 1), hex);
    String path = data.string(in.position(), in.remaining());
    return new MappingNote(pid, time, start, KINDS.get(kind), path, identity, range);
  }
}
