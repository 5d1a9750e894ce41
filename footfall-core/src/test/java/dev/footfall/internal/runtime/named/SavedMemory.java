package dev.footfall.internal.runtime.named;

import dev.footfall.internal.linux.RemoteMemory;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The bytes that a walker read from a process, and some named numbers, to be replayed later. */
public final class SavedMemory implements RemoteMemory {
  private final RemoteMemory live;
  private final TreeMap<Long, Byte> bytes = new TreeMap<>();
  private final Map<String, Long> numbers = new TreeMap<>();

  private SavedMemory(RemoteMemory live) {
    this.live = live;
  }

  /** Remembers whatever is read through it. */
  public static SavedMemory recording(RemoteMemory live) {
    return new SavedMemory(live);
  }

  public static SavedMemory load(Path file) throws IOException {
    SavedMemory saved = new SavedMemory(null);
    try (DataInputStream in =
        new DataInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
      for (int left = in.readInt(); left > 0; left--) {
        saved.put(in.readUTF(), in.readLong());
      }
      for (int length = in.readInt(); length > 0; length = in.readInt()) {
        saved.write(in.readLong(), in.readNBytes(length));
      }
    }
    return saved;
  }

  public void save(Path file) throws IOException {
    try (DataOutputStream out =
        new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      out.writeInt(numbers.size());
      for (Map.Entry<String, Long> number : numbers.entrySet()) {
        out.writeUTF(number.getKey());
        out.writeLong(number.getValue());
      }
      for (Long start = bytes.ceilingKey(Long.MIN_VALUE); start != null; ) {
        int length = 0;
        while (bytes.containsKey(start + length)) {
          length++;
        }
        out.writeInt(length);
        out.writeLong(start);
        for (byte value : bytes.subMap(start, start + length).values()) {
          out.write(value);
        }
        start = bytes.ceilingKey(start + length);
      }
      out.writeInt(0);
    }
  }

  public void put(String name, long number) {
    numbers.put(name, number);
  }

  public long get(String name) {
    return Objects.requireNonNull(numbers.get(name), name);
  }

  /** The address of every byte that it holds, in order, for a test that damages some. */
  public long[] addresses() {
    return bytes.keySet().stream().mapToLong(Long::longValue).toArray();
  }

  /** Changes the copy, never the process. */
  public void write(long address, byte... values) {
    for (int i = 0; i < values.length; i++) {
      bytes.put(address + i, values[i]);
    }
  }

  @Override
  public int read(long address, byte[] target, int at, int length) {
    if (live != null) {
      int count = live.read(address, target, at, length);
      write(address, Arrays.copyOfRange(target, at, at + count));
      return count;
    }
    int count = 0;
    for (; count < length && bytes.containsKey(address + count); count++) {
      target[at + count] = bytes.get(address + count);
    }
    return count;
  }
}
