package dev.footfall.internal.runtime.named;

import dev.footfall.internal.bytes.ByteSink;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives one runtime's frames their addresses, for a whole recording. Not thread-safe. */
public final class NamedFrames {
  /** What a frame is called that is first met when the table is full. */
  public static final String OVERFLOW = "[too many frames]";

  private static final int MOST_FRAMES = 1 << 19;
  private static final int MOST_CHARACTERS = 16 << 20;
  private static final int MOST_NOTES = 32;
  private static final int LONGEST_STRING = 4096;

  /** A record has 64 KB, and must take two more strings and a frame. */
  private static final int FULL_RECORD = 32 << 10;

  private record Key(int function, int file, int line, int tag) {
    // Written out, because the generated methods cost tens of milliseconds on first use.
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that
          && that.function == function
          && that.file == file
          && that.line == line
          && that.tag == tag;
    }

    @Override
    public int hashCode() {
      return (function * 8191 + line) * 31 + file + tag;
    }
  }

  private final TableId table;
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<Key, Integer> frames = new HashMap<>();
  private final Set<String> notes = new HashSet<>();

  /** The entries that are in no record yet. */
  private final ByteSink entries = new ByteSink();

  private final ByteSink unwritten = new ByteSink();
  private final ByteSink written = new ByteSink();
  private int entriesInRecords;
  private int characters;

  public NamedFrames(TableId table) {
    this.table = table;
  }

  /**
   * The address to put in a call chain. It holds in every process, until the recording ends.
   *
   * @param line 0 if unknown
   */
  public long addressOf(String function, @Nullable String file, int line, FrameKind kind) {
    boolean isFull = frames.size() >= MOST_FRAMES || characters >= MOST_CHARACTERS;
    int fileNumber = file == null ? FrameRecord.NO_STRING : numberOf(file, !isFull);
    Key key = new Key(numberOf(function, !isFull), fileNumber, Math.max(0, line), kind.tag);
    if (isFull && !frames.containsKey(key)) {
      key = new Key(numberOf(OVERFLOW, true), FrameRecord.NO_STRING, 0, kind.tag);
    }
    return addressOf(key);
  }

  /**
   * The address of a frame that could not be named.
   *
   * @param why one of a few fixed texts, for {@code CodeObject.whyUnnamed}
   */
  public long unnamed(String why) {
    return addressOf(new Key(numberOf(why, true), FrameRecord.NO_STRING, 0, FrameRecord.UNNAMED));
  }

  /** Has the report of this file and of every later one tell the user. A text is kept once. */
  public void note(String text) {
    if (notes.size() < MOST_NOTES && notes.add(text)) {
      writeNote(text, unwritten);
    }
  }

  /** As {@link #note}, for the current file alone, to which it is appended at once. */
  public void noteOnce(String text, ByteSink recording) {
    writeNew(recording);
    writeNote(text, recording);
  }

  private void writeNote(String text, ByteSink records) {
    closeRecord();
    ByteSink entry = new ByteSink().u8(FrameRecord.NOTE).cString(storable(text));
    FrameRecord.write(table, entriesInRecords, entry, records);
  }

  private long addressOf(Key key) {
    Integer number = frames.get(key);
    if (number == null) {
      number = frames.size();
      frames.put(key, number);
      entries.u8(key.tag).uleb128(key.function).uleb128(key.file).uleb128(key.line);
      if (entries.size() >= FULL_RECORD) {
        closeRecord();
      }
    }
    return table.start() + number;
  }

  /** Appends the records that name the addresses given out since the last call. */
  public void writeNew(ByteSink recording) {
    closeRecord();
    recording.bytes(unwritten);
    written.bytes(unwritten);
    unwritten.clear();
  }

  /** The new file gets the whole table, since any address may be used again. */
  public void switchFile(ByteSink ending, ByteSink beginning) {
    writeNew(ending);
    beginning.bytes(written);
  }

  /** Negative for a new string that may not be added. */
  private int numberOf(String whole, boolean mayAdd) {
    String text = storable(whole);
    Integer known = strings.get(text);
    if (known != null || !mayAdd) {
      return known == null ? -1 : known;
    }
    strings.put(text, strings.size() + 1);
    characters += text.length();
    entries.u8(FrameRecord.STRING).cString(text);
    return strings.size();
  }

  private static String storable(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_STRING)).replace('\0', ' ');
  }

  private void closeRecord() {
    if (entries.size() > 0) {
      FrameRecord.write(table, entriesInRecords, entries, unwritten);
      entriesInRecords = strings.size() + frames.size();
      entries.clear();
    }
  }
}
