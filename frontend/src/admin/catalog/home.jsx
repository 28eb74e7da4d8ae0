// The storefront's banners, featured products and brands.

/** @import { Banner, Brand, Product, ShowcaseChanges } from '#api' */
/** @import { Child, View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field, Select } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button, Card, Picture } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, Page } from '../ui/layout.jsx';
import { movedBefore, withItem, without } from './list-changes.js';
import { PictureField } from './picture.jsx';
import { allProducts } from './products.jsx';

/**
 * An ordered list, saved whole at every change.
 * @template {object} Item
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
  /** @param {(current: Item[]) => Item[] | undefined} change @returns {Promise<boolean>} whether it could be made */
  async function save(change) {
    const showcase = await api.get('/admin/home');
    const list = change(/** @type {Item[]} */ (showcase[kind]));
    if (!list) return redraw().then(() => false);
    const body = { ...changes(list), based_on_version: showcase.version };
    await applied(api.patch('/admin/home', { body }));
    return true;
  }
  /** @param {Item} [old] */
  const edit = async (old) =>
    ask({
      title,
      fields: await fields(old),
      confirm: t('save'),
      async action(values) {
        const item = read(values);
        if (!(await save((current) => withItem(current, item, old))))
          throw new Fault('', t('showcase.changed'));
      },
    });

  /** @param {Item} item @param {number} place */
  function row(item, place) {
    const [image, name, note] = describe(item);
    const above = items[place - 1];
    const moveUp = async () =>
      (await save((current) => above && movedBefore(current, item, above))) ||
      toast(t('showcase.changed'));
    const remove = () =>
      ask({
        title: t('showcase.removeTitle', { name }),
        confirm: t('remove'),
        danger: true,
        action: () => save((current) => without(current, item)),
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
          {above && (
            <Button kind="bare" action={moveUp}>
              {t('showcase.moveUp')}
            </Button>
          )}
          <Button kind="bare" action={() => edit(item)}>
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
    <Card title={title} controls={<Button action={() => edit()}>{t('showcase.add')}</Button>}>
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
      const others = (await allProducts()).filter(({ id }) => !items.some((it) => it.id === id));
      const options = (product ? [product, ...others] : others).map(({ id, name }) => [id, name]);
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
