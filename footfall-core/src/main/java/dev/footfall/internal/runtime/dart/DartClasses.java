package dev.footfall.internal.runtime.dart;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What names the objects that one snapshot allocates. Class ids change with every build.
 *
 * @param byId the program's classes
 * @param stubs the code between a function that allocates and the probe
 * @param stubNumbers by file offset, as every sample asks
 */
public record DartClasses(Map<Long, String> byId, List<Stub> stubs, RangeIndex stubNumbers) {
  public static final DartClasses NONE = new DartClasses(Map.of(), List.of());

  private static final int VERSION = 1;

  /**
   * A stub that allocates.
   *
   * @param builtInClass the one class that it makes, or empty
   */
  public record Stub(long fileOffset, long size, String builtInClass) {}

  public DartClasses(Map<Long, String> byId, List<Stub> stubs) {
    this(byId, stubs, index(stubs));
  }

  private static RangeIndex index(List<Stub> stubs) {
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    // Of stubs that share their code, the first counts.
    for (int i = stubs.size() - 1; i >= 0; i--) {
      ranges.add(stubs.get(i).fileOffset, stubs.get(i).fileOffset + stubs.get(i).size, i);
    }
    return ranges.build();
  }

  public @Nullable Stub stubAt(long fileOffset) {
    long number = stubNumbers.find(fileOffset);
    return number == RangeIndex.NONE ? null : stubs.get((int) number);
  }

  /** The form that a recording keeps. */
  public byte[] encode() {
    ByteSink out = new ByteSink().u32(VERSION).u32(byId.size());
    byId.forEach((id, name) -> out.uleb128(id).cString(name));
    out.u32(stubs.size());
    stubs.forEach(
        stub -> out.uleb128(stub.fileOffset).uleb128(stub.size).cString(stub.builtInClass));
    return out.toArray();
  }

  public static DartClasses decode(Bytes encoded) {
    Cursor in = encoded.cursor(0);
    long version = in.u32();
    if (version != VERSION) {
      throw in.malformed(
          "Dart's classes are stored in version " + version + ", which needs a newer footfall");
    }
    Map<Long, String> byId = new TreeMap<>();
    for (int left = in.count(in.u32(), 2); left > 0; left--) {
      byId.put(in.uleb128(), in.cString());
    }
    List<Stub> stubs = new ArrayList<>();
    for (int left = in.count(in.u32(), 3); left > 0; left--) {
      stubs.add(new Stub(in.uleb128(), in.uleb128(), in.cString()));
    }
    return new DartClasses(byId, stubs);
  }
}
