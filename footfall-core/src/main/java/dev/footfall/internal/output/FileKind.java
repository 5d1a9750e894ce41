package dev.footfall.internal.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.OutputFile;
import java.nio.file.Path;
import java.util.List;

/** What a file holds, as far as that decides what may replace it and who may read it. */
public enum FileKind {
  /** A result that can be made again, or anything else that we do not know. */
  REPORT("a report"),
  RECORDING("a recording"),
  PACK("a pack"),
  MERGE("a merged profile"),
  JIT_DUMP("a JIT dump"),
  PROGRAM("a program");

  /** How a script, a jar and a class file start. */
  private static final List<String> PROGRAM_STARTS = List.of("#!", "PK\3\4", "\312\376\272\276");

  private final String title;

  FileKind(String title) {
    this.title = title;
  }

  /** Stack copies hold its environment and data, and generated code its constants. */
  boolean holdsProcessMemory() {
    return this != REPORT && this != MERGE;
  }

  @Override
  public String toString() {
    return title;
  }

  /** The kind of a regular file. */
  static FileKind of(Path file) {
    Bytes content = OutputFile.present(file);
    return switch (Input.kindOf(content)) {
      case PERF_DATA, RAW_TRACE, JFR, CPU_PROFILE, GPERFTOOLS -> RECORDING;
      case PACK -> PACK;
      case MERGE -> MERGE;
      case JIT_DUMP -> JIT_DUMP;
      case ELF -> PROGRAM;
      default -> startsLikeProgram(content) ? PROGRAM : REPORT;
    };
  }

  private static boolean startsLikeProgram(Bytes content) {
    byte[] head = content.toArray(0, Math.min(content.size(), Integer.BYTES));
    String start = new String(head, ISO_8859_1);
    for (String programStart : PROGRAM_STARTS) {
      if (start.startsWith(programStart)) {
        return true;
      }
    }
    return false;
  }
}
