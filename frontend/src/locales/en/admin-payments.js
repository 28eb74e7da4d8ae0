export default {
  'provider.add': 'Set up {name}',
  'provider.setUp.stripe':
    'Add a webhook for {url} in Stripe’s dashboard, and restart the server with these in its environment:',
  'provider.setUp.alipay':
    'Alipay takes CNY only. Put your app’s private key and Alipay’s public key in files, and restart the server with these in its environment:',
  'provider.setUp.wechat_pay':
    'WeChat Pay takes CNY only. Download the keys from its merchant platform, and restart the server with these in its environment:',
  'provider.live': 'Real payments',
  'provider.test': 'Test mode',
  'provider.testText':
    'Anyone can pay with test money. Such orders are marked, and are left out of revenue and bulk shipping. Change to live keys before a real sale.',
  'provider.publishInTest': '{name} is in test mode, so buyers can pay without real money.',
  'provider.badEvent':
    'An event with a wrong signature came at {time}. Check that FLASHSALE_STRIPE_WEBHOOK_SECRET is that of your webhook. Meanwhile the shop asks Stripe about payments, refunds and disputes.',
  'provider.badNotice':
    'A notice that could not be verified came at {time}. Check the provider’s keys in the server’s settings. Payments are still found by asking, but a refund that you make at the provider may be missed.',
  'provider.check': 'Check the settings',
  'providerCheck.works':
    'The provider accepts these settings. Only a payment can show that its notices arrive.',
  'providerCheck.works_in_test_mode': 'The provider accepts these settings, in test mode.',
  'providerCheck.key_refused': 'The provider does not accept your key or your ids. It said:',
  'providerCheck.answer_not_genuine':
    'The provider’s answer does not match the public key that you gave for it. Give its key, and not your own.',
  'providerCheck.refused': 'The provider knows your key, but refused the request. It said:',
  'providerCheck.unreachable': 'The server could not reach the provider.',
};
