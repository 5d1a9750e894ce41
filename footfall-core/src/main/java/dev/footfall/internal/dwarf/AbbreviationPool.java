package dev.footfall.internal.dwarf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.bytes.Cursor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shares equal abbreviations among tables, as each unit defines much the same. Thread-safe. */
final class AbbreviationPool {
  private final Encoding encoding;
  private final Map<String, Abbreviation> byDefinition = new ConcurrentHashMap<>();

  AbbreviationPool(Encoding encoding) {
    this.encoding = encoding;
  }

  /** Reads the definition that follows an abbreviation's code. */
  Abbreviation read(Cursor in) {
    long start = in.position();
    Abbreviation.skipDefinition(in);
    String definition = new String(in.bytes().toArray(start, in.position() - start), ISO_8859_1);
    Abbreviation abbreviation = byDefinition.get(definition);
    if (abbreviation == null) {
      in.seek(start);
      abbreviation = new Abbreviation(in, encoding);
      byDefinition.put(definition, abbreviation);
    }
    return abbreviation;
  }
}
