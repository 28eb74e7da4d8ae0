// The storefront's banners, featured products and brands.

/** @import { Banner, Brand, Product, ShowcaseChanges } from '#api' */
/** @import { Child, View } from '#types' */
/** @import { Values } from '../../ui/form.js' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { ask } from '../../ui/dialog.js';
import { Fault, field, select } from '../../ui/form.js';
import { button, picture } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { applied, page, panel } from '../ui/layout.js';
import { allProducts } from './all.js';
import { pictureField } from './picture.js';

/** @template Item @param {Item[]} items @param {number} place @param {number} removed @param {Item[]} added */
const spliced = (items, place, removed, ...added) => [
  ...items.slice(0, place),
  ...added,
  ...items.slice(place + removed),
];

/**
 * An ordered list, saved whole at every change.
 * @template Item
 * @param {'banners' | 'featured' | 'brands'} kind
 * @param {Item[]} items
 * @param {object} how
 * @param {(items: Item[]) => ShowcaseChanges} how.changes
 * @param {(item: Item) => [image: string | undefined, name: string, note?: string]} how.describe
 * @param {(item?: Item) => Child | Promise<Child>} how.fields
 * @param {(values: Values) => Item} how.read
 */
function listEditor(kind, items, { changes, describe, fields, read }) {
  const save = (/** @type {Item[]} */ list) =>
    applied(api.patch('/admin/home', { body: changes(list) }));
  /** @param {number} place past the end for a new one */
  const edit = async (place) =>
    ask(
      { title: t(`showcase.${kind}`), confirm: t('save') },
      (values) => save(spliced(items, place, 1, read(values))),
      await fields(items[place]),
    );

  /** @param {Item} item @param {number} place */
  function row(item, place) {
    const [image, name, note] = describe(item);
    const others = spliced(items, place, 1);
    const remove = () =>
      ask({ title: t('showcase.removeTitle', { name }), confirm: t('remove'), danger: true }, () =>
        save(others),
      );
    return h(
      'li.row.spread',
      h(
        'div.subject',
        picture(image, kind === 'banners' ? 'thumb.wide' : 'thumb'),
        h('div', h('strong', name), h('p.hint', note)),
      ),
      h(
        'div.row.controls',
        place > 0 &&
          button(t('showcase.moveUp'), () => save(spliced(others, place - 1, 0, item)), 'bare'),
        button(t('edit'), () => edit(place), 'bare'),
        button(t('remove'), remove, 'bare.danger'),
      ),
    );
  }
  return panel(
    t(`showcase.${kind}`),
    button(t('showcase.add'), () => edit(items.length)),
    items.length ? h('ul.stack', items.map(row)) : h('p.quiet', t('showcase.empty')),
  );
}

/** @param {Banner | Brand} [item] */
const linkField = (item) =>
  field(t('showcase.link'), 'link_url', { value: item?.link_url }, t('showcase.linkHint'));

/** @param {Banner[]} banners */
const bannerEditor = (banners) =>
  listEditor('banners', banners, {
    changes: (banners) => ({ banners }),
    describe: ({ image_url, title, subtitle }) => [image_url, title, subtitle],
    fields: (banner) => [
      pictureField('image_url', banner?.image_url, 'wide'),
      field(t('showcase.headline'), 'title', {
        value: banner?.title,
        required: true,
        maxLength: 100,
      }),
      field(t('products.title'), 'subtitle', { value: banner?.subtitle, maxLength: 200 }),
      linkField(banner),
    ],
    read(values) {
      if (!values('image_url')) throw new Fault('', t('showcase.needsPicture'));
      const [subtitle, link_url] = [
        values('subtitle') || undefined,
        values('link_url') || undefined,
      ];
      return { title: values('title'), image_url: values('image_url'), subtitle, link_url };
    },
  });

/** @param {Brand[]} brands */
const brandEditor = (brands) =>
  listEditor('brands', brands, {
    changes: (brands) => ({ brands }),
    describe: ({ logo_url, name, link_url }) => [logo_url, name, link_url],
    fields: (brand) => [
      field(
        t('column.name'),
        'name',
        { value: brand?.name, required: true, maxLength: 100 },
        t('showcase.brandHint'),
      ),
      pictureField('logo_url', brand?.logo_url, 'thumb'),
      linkField(brand),
    ],
    read: (values) => ({
      name: values('name'),
      logo_url: values('logo_url') || undefined,
      link_url: values('link_url') || undefined,
    }),
  });

/** @param {Pick<Product, 'id' | 'name' | 'brand' | 'image_url'>[]} featured @param {AbortSignal} signal */
const featuredEditor = (featured, signal) =>
  listEditor('featured', featured, {
    changes: (products) => ({ featured_ids: products.map(({ id }) => id) }),
    describe: ({ image_url, name, brand }) => [image_url, name, brand],
    async fields(product) {
      const open = (await allProducts(signal)).filter(
        ({ id }) => id === product?.id || !featured.some((it) => it.id === id),
      );
      return select(
        t('column.product'),
        'id',
        open.map(({ id, name }) => [id, name]),
        { value: product?.id, required: true },
      );
    },
    read: (values) => ({ id: values('id'), name: '' }),
  });

/** @type {View} */
export default async function view({ signal }) {
  const { banners, brands, featured } = await api.get('/admin/home', { signal });
  return page(
    { title: t('nav.home'), note: t('showcase.text') },
    h(
      'div.sheet.stack',
      bannerEditor(banners),
      featuredEditor(featured, signal),
      brandEditor(brands),
    ),
  );
}
