package dev.footfall;

/** Makes text from an input safe to show. Names and warnings are returned as they were read. */
public final class Printable {
  private Printable() {}

  /** Replaces control characters with {@code ?}, so that the text cannot drive a terminal. */
  public static String of(String text) {
    char[] cleaned = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
        if (cleaned == null) {
          cleaned = text.toCharArray();
        }
        cleaned[i] = '?';
      }
    }
    return cleaned == null ? text : new String(cleaned);
  }
}
