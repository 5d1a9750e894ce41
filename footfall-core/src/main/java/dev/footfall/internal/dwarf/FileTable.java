package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The source files that a line program numbers. Names are read when they are asked for. */
final class FileTable {
  // The DW_LNCT codes.
  private static final int PATH = 1;
  private static final int DIRECTORY_INDEX = 2;
  private static final int MD5 = 5;

  private static final int MD5_SIZE = 16;

  private static final class Entry {
    int form = Form.STRING;
    long value;
    long directory;

    /** Where its checksum is in the section, or 0. */
    long md5;

    @Nullable String path;
  }

  private final Unit unit;
  private final List<Entry> directories = new ArrayList<>();
  private final List<Entry> files = new ArrayList<>();

  /** Before DWARF 5, files and directories are counted from 1. */
  private int firstNumber;

  FileTable(Unit unit) {
    this.unit = unit;
  }

  /** {@code name} if it is absolute, otherwise within {@code directory}. Dots are kept. */
  static String resolve(String directory, String name) {
    if (directory.isEmpty() || isAbsolute(name)) {
      return name;
    }
    return directory.endsWith("/") ? directory.concat(name) : String.join("/", directory, name);
  }

  private static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith(":\\", 1) || path.startsWith(":/", 1);
  }

  void read(Cursor in, Encoding encoding) {
    if (encoding.version() >= 5) {
      readDescribed(in, encoding, directories);
      readDescribed(in, encoding, files);
      return;
    }
    firstNumber = 1;
    while (!skipTerminator(in)) {
      directories.add(readName(in));
    }
    while (!skipTerminator(in)) {
      readFile(in);
    }
  }

  /** Reads one file as versions before 5 have it, in the header or in the program. */
  void readFile(Cursor in) {
    Entry file = readName(in);
    file.directory = in.uleb128();
    in.uleb128(); // time
    in.uleb128(); // size
    files.add(file);
  }

  private static Entry readName(Cursor in) {
    Entry entry = new Entry();
    entry.value = in.position();
    in.skipCString();
    return entry;
  }

  private static boolean skipTerminator(Cursor in) {
    boolean found = in.bytes().u8(in.position()) == 0;
    in.skip(found ? 1 : 0);
    return found;
  }

  private static void readDescribed(Cursor in, Encoding encoding, List<Entry> entries) {
    int[] kinds = new int[in.u8()];
    int[] forms = new int[kinds.length];
    for (int i = 0; i < kinds.length; i++) {
      kinds[i] = (int) in.uleb128();
      forms[i] = (int) in.uleb128();
    }
    for (int count = in.count(in.uleb128(), 1); count > 0; count--) {
      long start = in.position();
      Entry entry = new Entry();
      for (int i = 0; i < kinds.length; i++) {
        long value = Form.read(in, forms[i], encoding);
        if (kinds[i] == PATH) {
          entry.form = forms[i];
          entry.value = value;
        } else if (kinds[i] == DIRECTORY_INDEX) {
          entry.directory = value;
        } else if (kinds[i] == MD5 && forms[i] == Form.DATA16) {
          entry.md5 = value;
        }
      }
      if (in.position() == start) {
        throw in.malformed("a line program's files have no names");
      }
      entries.add(entry);
    }
  }

  /** Null if no file has that number. */
  @Nullable String path(long number) {
    Entry file = entry(files, number);
    if (file == null) {
      return null;
    }
    String path = file.path;
    if (path == null) {
      Entry directory = entry(directories, file.directory);
      path = resolve(directory == null ? "" : name(directory), name(file));
      // In DWARF 5, directory 0 is the compilation directory itself.
      if (directory == null || file.directory != 0) {
        path = resolve(unit.compilationDirectory(), path);
      }
      file.path = path;
    }
    return path;
  }

  /** Null if the compiler gave none. An assembler writes zeros for one that it was not given. */
  byte @Nullable [] md5Of(String path) {
    for (int i = 0; i < files.size(); i++) {
      long at = files.get(i).md5;
      if (at != 0 && path.equals(path(firstNumber + (long) i))) {
        byte[] md5 = unit.section.section(DebugSection.LINE).toArray(at, MD5_SIZE);
        return Arrays.equals(md5, new byte[MD5_SIZE]) ? null : md5;
      }
    }
    return null;
  }

  private @Nullable Entry entry(List<Entry> entries, long number) {
    long index = number - firstNumber;
    return index >= 0 && index < entries.size() ? entries.get((int) index) : null;
  }

  private String name(Entry entry) {
    String name =
        entry.form == Form.STRING
            ? unit.section.section(DebugSection.LINE).cString(entry.value)
            : unit.string(entry.form, entry.value);
    return name == null ? "" : name;
  }
}
