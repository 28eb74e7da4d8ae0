// The storefront's banners, featured products and brands.

/** @import { Banner, Brand, Product, ShowcaseChanges } from '#api' */
/** @import { Child, View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field, Select } from '../../ui/form.jsx';
import { Button, Card, Picture } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, Page } from '../ui/layout.jsx';
import { PictureField } from './picture.jsx';
import { allProducts } from './products.jsx';

/** @template Item @param {Item[]} items @param {number} place @param {number} removed @param {Item[]} added */
const spliced = (items, place, removed, ...added) => [
  ...items.slice(0, place),
  ...added,
  ...items.slice(place + removed),
];

/**
 * An ordered list, saved whole at every change.
 * @template Item
 * @param {object} props
 * @param {'banners' | 'featured' | 'brands'} props.kind
 * @param {Item[]} props.items
 * @param {(items: Item[]) => ShowcaseChanges} props.changes
 * @param {(item: Item) => [image: string | undefined, name: string, note?: string]} props.describe
 * @param {(item?: Item) => Child | Promise<Child>} props.fields
 * @param {(values: Values) => Item} props.read
 */
function ListEditor({ kind, items, changes, describe, fields, read }) {
  const title = t(`showcase.${kind}`);
  const save = (/** @type {Item[]} */ list) =>
    applied(api.patch('/admin/home', { body: changes(list) }));
  /** @param {number} place past the end for a new one */
  const edit = async (place) =>
    ask({
      title,
      fields: await fields(items[place]),
      confirm: t('save'),
      action: (values) => save(spliced(items, place, 1, read(values))),
    });

  /** @param {Item} item @param {number} place */
  function row(item, place) {
    const [image, name, note] = describe(item);
    const others = spliced(items, place, 1);
    const remove = () =>
      ask({
        title: t('showcase.removeTitle', { name }),
        confirm: t('remove'),
        danger: true,
        action: () => save(others),
      });
    return (
      <li class="row spread">
        <div class="subject">
          <Picture src={image} kind={kind === 'banners' ? 'thumb wide' : 'thumb'} />
          <div>
            <strong>{name}</strong>
            <p class="hint">{note}</p>
          </div>
        </div>
        <div class="row controls">
          {place > 0 && (
            <Button kind="bare" action={() => save(spliced(others, place - 1, 0, item))}>
              {t('showcase.moveUp')}
            </Button>
          )}
          <Button kind="bare" action={() => edit(place)}>
            {t('edit')}
          </Button>
          <Button kind="bare danger" action={remove}>
            {t('remove')}
          </Button>
        </div>
      </li>
    );
  }
  return (
    <Card
      title={title}
      controls={<Button action={() => edit(items.length)}>{t('showcase.add')}</Button>}
    >
      {items.length ? (
        <ul class="stack">{items.map(row)}</ul>
      ) : (
        <p class="quiet">{t('showcase.empty')}</p>
      )}
    </Card>
  );
}

/** @param {{ url?: string }} props */
const LinkField = ({ url }) => (
  <Field
    label={t('showcase.link')}
    name="link_url"
    defaultValue={url}
    hint={t('showcase.linkHint')}
  />
);

/** @param {Values} values @returns {Banner} */
function readBanner(values) {
  if (!values('image_url')) throw new Fault('', t('showcase.needsPicture'));
  return {
    title: values('title'),
    image_url: values('image_url'),
    subtitle: values('subtitle') || undefined,
    link_url: values('link_url') || undefined,
  };
}

/** @param {{ items: Banner[] }} props */
const Banners = ({ items }) => (
  <ListEditor
    kind="banners"
    items={items}
    changes={(banners) => ({ banners })}
    describe={({ image_url, title, subtitle }) => [image_url, title, subtitle]}
    fields={(banner) => (
      <>
        <PictureField name="image_url" url={banner?.image_url} kind="wide" />
        <Field
          label={t('showcase.headline')}
          name="title"
          defaultValue={banner?.title}
          required
          maxLength={100}
        />
        <Field
          label={t('products.title')}
          name="subtitle"
          defaultValue={banner?.subtitle}
          maxLength={200}
        />
        <LinkField url={banner?.link_url} />
      </>
    )}
    read={readBanner}
  />
);

/** @param {{ items: Brand[] }} props */
const Brands = ({ items }) => (
  <ListEditor
    kind="brands"
    items={items}
    changes={(brands) => ({ brands })}
    describe={({ logo_url, name, link_url }) => [logo_url, name, link_url]}
    fields={(brand) => (
      <>
        <Field
          label={t('column.name')}
          name="name"
          defaultValue={brand?.name}
          required
          maxLength={100}
          hint={t('showcase.brandHint')}
        />
        <PictureField name="logo_url" url={brand?.logo_url} kind="thumb" />
        <LinkField url={brand?.link_url} />
      </>
    )}
    read={(values) => ({
      name: values('name'),
      logo_url: values('logo_url') || undefined,
      link_url: values('link_url') || undefined,
    })}
  />
);

/** @param {{ items: Pick<Product, 'id' | 'name' | 'brand' | 'image_url'>[] }} props */
const Featured = ({ items }) => (
  <ListEditor
    kind="featured"
    items={items}
    changes={(products) => ({ featured_ids: products.map(({ id }) => id) })}
    describe={({ image_url, name, brand }) => [image_url, name, brand]}
    fields={async (product) => {
      const options = (await allProducts())
        .filter(({ id }) => id === product?.id || !items.some((it) => it.id === id))
        .map(({ id, name }) => [id, name]);
      return (
        <Select
          label={t('column.product')}
          name="id"
          options={options}
          defaultValue={product?.id}
          required
        />
      );
    }}
    read={(values) => ({ id: values('id'), name: '' })}
  />
);

/** @type {View} */
export async function showcaseView({ signal }) {
  const { banners, brands, featured } = await api.get('/admin/home', { signal });
  return (
    <Page title={t('nav.home')} note={t('showcase.text')}>
      <div class="sheet stack">
        <Banners items={banners} />
        <Featured items={featured} />
        <Brands items={brands} />
      </div>
    </Page>
  );
}
