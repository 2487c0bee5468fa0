import { messageOf } from '../errors.js';

/** An error's message finishes a sentence about the file. */
export async function pdfText(content: Buffer): Promise<string> {
  // The library repairs what it can, and would give half of a file as if it were all.
  if (!content.subarray(-2048).includes('%%EOF')) throw new Error('is a PDF that was cut short');
  const { extractText, getDocumentProxy } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(new Uint8Array(content), { verbosity: 0 });
    const { text } = await extractText(pdf).finally(() => pdf.loadingTask.destroy());
    return text.join('\n\n').trim();
  } catch (error) {
    throw new Error(`is a PDF that cannot be read: ${messageOf(error).replace(/\.$/, '')}`);
  }
}
