// What every import goes through: choosing a file, a preview, and applying it.

/** @import { ImportProgress } from '#api' */
/** @import { Child } from '#types' */
import { useRef, useState } from 'preact/hooks';
import { api, Refusal, refused, transient, urlOf } from '../../lib/api.js';
import { number } from '../../lib/format.js';
import { language } from '../../lib/i18n.js';
import { askToSignIn } from '../../lib/session.js';
import { poll } from '../../lib/wait.js';
import { Select } from '../../ui/form.jsx';
import { useAction, useTask } from '../../ui/hooks.js';
import { Button, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Progress } from '../ui/progress.jsx';
import { faultsOf, Refused } from './faults.jsx';

const MAX_FILE_BYTES = 64 * 2 ** 20;
const PROGRESS_EVERY_MS = 700;
const ENCODINGS = /** @type {const} */ ([
  'gb18030',
  'big5',
  'windows-1252',
  'macintosh',
  'windows-1250',
  'windows-1251',
  'shift_jis',
  'euc-kr',
  'utf-16le',
]);

/** The bytes are read once, so that what is applied is what was previewed. @typedef {{ name: string, bytes: Blob, charset?: string }} Upload */
/** @typedef {{ body: Blob, query: { dry_run: boolean, progress_id: string } }} ImportRequest */

/** `crypto.randomUUID` is missing on plain HTTP. */
const newUuid = () =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () =>
    (Number(crypto.getRandomValues(new Uint8Array(1))[0]) % 16).toString(16),
  );

/** @param {{ id: string, isPreview: boolean }} props */
function Working({ id, isPreview }) {
  const [progress, setProgress] = useState(/** @type {ImportProgress | undefined} */ (undefined));
  useTask(
    (signal) =>
      poll(signal, PROGRESS_EVERY_MS, () =>
        // There is none until the file has been read, and the import goes on without it.
        api.get('/import-progress/{id}', { id, signal }).then(setProgress, () => {}),
      ),
    [id],
  );
  return (
    <Notice tone="info" busy>
      <p>{t(isPreview ? 'imports.checking' : 'imports.applying')}</p>
      {progress && <Progress {...progress} />}
    </Notice>
  );
}

/** @param {{ chosen?: string, onChoose: (charset: string) => void }} props */
const EncodingPicker = ({ chosen = '', onChoose }) => (
  <Select
    label={t('imports.encoding')}
    name="charset"
    hint={t('imports.encodingHint')}
    defaultValue={chosen}
    options={[['', t('choose')], ...ENCODINGS.map((name) => [name, t(`encoding.${name}`)])]}
    onChange={(event) => onChoose(event.currentTarget.value)}
  />
);

/** @param {{ counts: [name: string, count: number][] }} props Those after the first are left out at zero. */
export const Counts = ({ counts }) => (
  <dl class="tiles">
    {counts
      .filter(([, count], place) => count > 0 || place === 0)
      .map(([name, count]) => (
        <div class="card">
          <dt>{name}</dt>
          <dd class="figures">{number(count)}</dd>
        </div>
      ))}
  </dl>
);

/**
 * @template {{ applied: boolean, count: number }} Report
 * @param {object} props
 * @param {'shipments' | 'sales'} props.kind
 * @param {(request: ImportRequest) => Promise<Report>} props.send
 * @param {(report: Report) => Child} props.show
 * @param {Child} props.children what the file should hold
 */
export function ImportSteps({ kind, send, show, children }) {
  /** @typedef {{ upload?: Upload, working?: { id: string, isPreview: boolean }, report?: Report, error?: unknown }} State */
  const [{ upload, working, report, error }, setState] = useState(/** @type {State} */ ({}));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));

  /** @param {Upload} upload @param {Report} [preview] given to apply the file */
  async function submit(upload, preview) {
    const { bytes, charset } = upload;
    const query = { dry_run: !preview, progress_id: newUuid() };
    // The server tells a workbook by its content, so the type only carries the charset.
    const body = bytes.slice(0, bytes.size, charset ? `text/csv; charset=${charset}` : 'text/csv');
    setState({ upload, working: { id: query.progress_id, isPreview: !preview } });
    try {
      setState({ upload, report: await send({ body, query }) });
    } catch (error) {
      const hasEnded = refused(error, 'unauthenticated');
      if (hasEnded) askToSignIn();
      const report = faultsOf(error).length ? undefined : preview;
      setState({ upload, report, error: hasEnded ? undefined : error });
    }
  }

  /** @param {HTMLInputElement} input */
  async function choose(input) {
    const file = input.files?.[0];
    // Emptying the input lets the same file be picked again once it is corrected.
    input.value = '';
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) throw new Refusal('too_large');
    await submit({ name: file.name, bytes: new Blob([await file.arrayBuffer()]) });
  }

  const [busy, run] = useAction(
    (/** @type {() => Promise<void>} */ step) => step(),
    (error) => setState({ error }),
  );
  const faults = faultsOf(error);
  const needsEncoding = upload?.charset || faults.some(({ code }) => code === 'wrong_encoding');
  return (
    <>
      <section class="card stack">
        {children}
        <div class="row">
          <Button kind={upload ? '' : 'primary'} action={() => busy || picker.current?.click()}>
            {t(upload ? 'imports.chooseAnother' : 'imports.choose')}
          </Button>
          <a
            class="button"
            href={urlOf('/import-templates/{kind}', { kind, query: { language } })}
            download
          >
            {t('imports.template')}
          </a>
          <bdi class="quiet">{upload?.name}</bdi>
        </div>
        <input
          ref={picker}
          type="file"
          accept=".xlsx,.csv,.tsv,.txt"
          hidden
          onChange={({ currentTarget }) => run(() => choose(currentTarget))}
        />
        {upload && needsEncoding && !report?.applied && (
          <fieldset class="slim" disabled={busy}>
            <EncodingPicker
              chosen={upload.charset}
              onChoose={(charset) => run(() => submit({ ...upload, charset }))}
            />
          </fieldset>
        )}
      </section>
      <div class="stack" role="status">
        {working && <Working key={working.id} {...working} />}
        {!!error && <Refused error={error} inDoubt={!!report && transient(error)} />}
        {upload && !working && !report && !faults.length && (
          <div>
            <Button action={() => run(() => submit(upload))}>{t('retry')}</Button>
          </div>
        )}
        {report?.applied && (
          <Notice tone="good">{t(`imports.done.${kind}`, { count: report.count })}</Notice>
        )}
        {upload && report?.applied === false && (
          <Notice tone="info">
            <div class="row spread">
              {!error && <p>{t(report.count ? 'imports.preview' : 'imports.nothing')}</p>}
              {report.count > 0 && (
                <Button kind="primary" action={() => run(() => submit(upload, report))}>
                  {t(`imports.apply.${kind}`, { count: report.count })}
                </Button>
              )}
            </div>
          </Notice>
        )}
      </div>
      {report && show(report)}
    </>
  );
}
