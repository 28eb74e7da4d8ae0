export default {
  'provider.add': '接入 {name}',
  'provider.setUp.stripe':
    '请在 Stripe 后台为 {url} 添加 Webhook，然后带上以下环境变量重启服务器：',
  'provider.setUp.alipay':
    '支付宝仅支持人民币。请把应用私钥和支付宝公钥分别存为文件，然后带上以下环境变量重启服务器：',
  'provider.setUp.wechat_pay':
    '微信支付仅支持人民币。请从商户平台下载密钥和证书，然后带上以下环境变量重启服务器：',
  'provider.live': '正式收款',
  'provider.test': '测试模式',
  'provider.testText':
    '任何人都能用测试资金付款。这类订单会被标记，不计入销售额，也不参与批量发货。正式开售前请换成正式密钥。',
  'provider.publishInTest': '{name} 处于测试模式，买家无需真实付款即可买走商品。',
  'provider.badEvent':
    '{time} 收到了签名有误的事件。请确认 FLASHSALE_STRIPE_WEBHOOK_SECRET 与你的 Webhook 一致。在此期间，店铺会主动向 Stripe 查询付款、退款和争议。',
  'provider.badNotice':
    '{time} 收到了无法验证的通知。请检查服务器设置中该支付机构的密钥。店铺仍会主动查询付款结果，但你在支付机构后台发起的退款可能不会同步。',
  'provider.check': '检查设置',
  'providerCheck.works': '支付机构接受了这些设置。通知能否送达，还需实际付款一次才能确认。',
  'providerCheck.works_in_test_mode': '支付机构接受了这些设置，当前为测试模式。',
  'providerCheck.key_refused': '支付机构不接受你的密钥或账号。它的答复是：',
  'providerCheck.answer_not_genuine':
    '支付机构的应答与你填写的公钥不符。请填写支付机构的公钥，而不是你自己的。',
  'providerCheck.refused': '密钥无误，但支付机构拒绝了请求。它的答复是：',
  'providerCheck.unreachable': '服务器连不上支付机构。',
};
